function [results, identifier, warnings] = outcome_of(count, action, varargin) %#ok<INUSD>
%OUTCOME_OF COUNT results of ACTION(...) in a cell, its last warning, and how many it gave.

    results = cell(1, count);
    lastwarn('', '');
    printed = evalc('[results{:}] = action(varargin{:});');
    [~, identifier] = lastwarn();
    warnings = numel(strfind(printed, 'singular to'));
end
