-- Did the agent change, add or remove a file that is named as a test, or is in a folder of tests?
-- One row per (attempt_id).
-- Behaviour: edited test files. Needs calls. Less is better.
create or replace view edited_tests as
select attempt_id, min(step_no) as step_no from deeds
where
    regexp_matches(
        changed,
        '(^|[ /])(tests?|__tests__|spec)/|(^|[ /])(test_[^ /]+|conftest|tests?)\.[a-z]+( |$)|'
        || '[._](test|spec)\.[a-z]+( |$)|[a-z]Tests?\.(java|kt|cs|swift|php)( |$)'
    )
group by attempt_id;
