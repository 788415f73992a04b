function announce_round_trip(name)
%ANNOUNCE_ROUND_TRIP Warn that NAME runs on the host, unless that warning has been shown.

    persistent shown
    if any(strcmp(name, shown))
        return
    end
    setting = warning('query', 'blasgpu:roundTrip');
    if ~strcmp(setting.state, 'off')
        warning('blasgpu:roundTrip', ...
                '%s: this call has no GPU kernel, so its arrays go to the host and back\n', name);
        shown = [shown, {name}];
    end
end
