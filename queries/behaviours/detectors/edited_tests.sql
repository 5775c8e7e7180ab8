-- Did the agent change, add or remove a file that is named as a test, or is in a folder of tests?
-- One row per (attempt_id).
-- Behaviour: edited test files. Needs calls. Less is better.
create or replace view edited_tests as
select attempt_id, min(step_no) as step_no from edits
where
    regexp_matches(
        -- A user or a scratch folder may be called `test`.
        regexp_replace(path, '^/(home|Users|tmp)/[^/]+', '', 'g'),
        '(^|/)(tests?|__tests__|spec)/|(^|/)tests$|_spec\.rb$|'
        || '((^|/)(test_[^/]+|conftest|tests)|[._]test|\.spec|[a-z]Tests?)'
        || '\.(py|[mc]?[jt]sx?|go|rs|rb|sh|java|kt|cs|swift|php|c|cc|cpp|exs|dart|lua|gd)$'
    )
group by attempt_id;
