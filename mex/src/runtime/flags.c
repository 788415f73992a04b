#include "runtime/flags.h"

#include <string.h>

typedef struct choices {
    int first_value;     /* those of each enum are consecutive */
    const char *letters; /* for each value, or a space if it is not allowed */
    const char *wanted;
} choices;

static const choices choices_by_kind[] = {
    [FLAG_TRANS] = {BLASGPU_NO_TRANS, "ntc", "a number, 'N', 'T' or 'C'"},
    [FLAG_TRANS_OR_CONJ] = {BLASGPU_NO_TRANS, "ntcr", "a number, 'N', 'T', 'C' or 'R'"},
    [FLAG_SYMMETRIC_TRANS] = {BLASGPU_NO_TRANS, "nt ", "0, 1, 'N' or 'T'"},
    [FLAG_HERMITIAN_TRANS] = {BLASGPU_NO_TRANS, "n c", "0, 2, 'N' or 'C'"},
    [FLAG_SIDE] = {BLASGPU_LEFT, "lr", "'L' or 'R'"},
    [FLAG_UPLO] = {BLASGPU_UPPER, "ul", "'U' or 'L'"},
    [FLAG_DIAG] = {BLASGPU_NON_UNIT, "nu", "'N' or 'U'"},
};

/* The last test is the slow one. */
static int is_string(const mxArray *value) {
    return !mxIsChar(value) && !is_float(value) && mxIsClass(value, "string");
}

int is_text(argument arg) { return mxIsChar(arg.value) || is_string(arg.value); }

argument with_string_as_char(argument arg) {
    if (is_string(arg.value)) {
        mxArray *string = (mxArray *)arg.value;
        mxArray *characters = NULL;
        if (mexCallMATLABWithTrap(1, &characters, 1, &string, "char") == NULL)
            arg.value = characters;
    }
    return arg;
}

static int transpose_from_number(argument arg, choices allowed) {
    require_number(arg, allowed.wanted);
    require_real(arg);
    const double number = read_scalar(arg).real;
    if (mxIsNaN(number)) fail_argument(arg, ID_VALUE, "must be %s, but it is NaN", allowed.wanted);
    const int choice = number == 0 ? 0 : number == 2 ? 2 : 1;
    if (allowed.letters[choice] == ' ')
        fail_argument(arg, ID_VALUE, "must be %s, but it is %g", allowed.wanted, number);
    return allowed.first_value + choice;
}

int abbreviates(argument arg, const char *word) {
    if (!mxIsChar(arg.value)) return 0;
    const size_t length = mxGetNumberOfElements(arg.value);
    if (length == 0 || length > strlen(word) || extent_of(arg, 1) != length) return 0;
    const mxChar *letters = mxGetChars(arg.value);
    for (size_t i = 0; i < length; ++i)
        if (letters[i] != word[i] && letters[i] != word[i] - 'a' + 'A') return 0;
    return 1;
}

int read_either(argument arg, const char *first, const char *second) {
    if (arg.value == NULL) return 0;
    arg = with_string_as_char(arg);
    if (abbreviates(arg, first)) return 0;
    if (abbreviates(arg, second)) return 1;
    fail_argument(arg, ID_VALUE, "must be '%s' or '%s', but it is '%.40s'", first, second,
                  read_text(arg));
}

static int read_choice(argument arg, choices allowed) {
    if (!mxIsChar(arg.value)) {
        if (allowed.first_value == BLASGPU_NO_TRANS) return transpose_from_number(arg, allowed);
        fail_argument(arg, ID_TYPE, "must be %s, but its class is %s", allowed.wanted,
                      mxGetClassName(arg.value));
    }
    for (int i = 0; allowed.letters[i] != '\0'; ++i) {
        const char letter[] = {allowed.letters[i], '\0'};
        if (letter[0] != ' ' && abbreviates(arg, letter)) return allowed.first_value + i;
    }
    fail_argument(arg, ID_VALUE, "must be %s, but it is '%.40s'", allowed.wanted, read_text(arg));
}

int read_flag(argument arg, flag_kind kind) {
    return read_choice(with_string_as_char(arg), choices_by_kind[kind]);
}

blasgpu_transpose read_transpose_word(argument arg) {
    arg = with_string_as_char(arg);
    if (abbreviates(arg, "none")) return BLASGPU_NO_TRANS;
    if (abbreviates(arg, "transpose")) return BLASGPU_TRANS;
    if (abbreviates(arg, "ctranspose")) return BLASGPU_CONJ_TRANS;
    choices allowed = choices_by_kind[FLAG_TRANS];
    allowed.wanted = "'none', 'transpose', 'ctranspose' or a number";
    return (blasgpu_transpose)read_choice(arg, allowed);
}
