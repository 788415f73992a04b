"""The gateway uses the user's tuning file, or warns once that it cannot."""

from pyblasgpu import info

PRODUCT = "assert(all(sgemm_cu(0, 0, 1, 0, ones(2048, 256), ones(256, 2048))(:) == 256));"


def user_with(folder, text):
    (folder / "blasgpu").mkdir()
    (folder / "blasgpu" / "tuning.ini").write_text(text)
    return {"XDG_CONFIG_HOME": folder}


def test_a_damaged_file_gives_one_warning(octave, gateway, tmp_path):
    code = f"""
        {PRODUCT} [text, id] = lastwarn(); disp(id); disp(text); {PRODUCT}
        s = blasgpu.info(); assert(~s.tuning.is_in_use); assert(s.tuning.problem, text);
        blasgpu.options(blasgpu.options('tuning', 'none'));
    """
    result = octave(code, gateway, **user_with(tmp_path, "version = 1\n[device x]\nchunk = 3"))
    identifier, text = result.stdout.splitlines()
    assert identifier == "blasgpu:tuningIgnored"
    assert 'in line 3, chunk is "3"' in text and result.stderr.count(text) == 1


def test_the_file_chooses_the_kernel(octave, gateway, gpu, tmp_path):
    text = "version = 1\n[architecture {}.{}]\nkernels s large = fma 64x32: 0.000001"
    user = user_with(tmp_path, text.format(*info()["devices"][0]["capability"]))
    show = f"{PRODUCT} disp(blasgpu.last_kernel());"
    code = f"{show} blasgpu.options('tuning', 'none'); {show}"
    tuned, usual = octave(code, gateway, **user, BLASGPU_BACKEND=gpu).stdout.splitlines()
    assert tuned.startswith("cuda sgemm fma 64x32") and "64x32" not in usual
