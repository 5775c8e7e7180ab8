-- What is each configuration's arm called, now and when each arm was renamed?
-- One row per (setup_id, rename_seq).
-- rename_seq: null for now.
-- arm: its short name, and the settings that not every configuration of that name and scope
-- has. All that were ever stored count, in any round, so a name is the same in every report.
create or replace view configuration_names as
with seen as (
    select
        body ->> 'configuration' as setup_id,
        body ->> 'name' as short_name,
        body ->> 'scope' as benchmark,
        min(seq) as seq
    from stored_facts
    where kind = 'configuration_seen'
    group by all
),

mentioned as (
    select seq, unnest(mentions) as mention from stored_facts
    where kind = 'configuration_seen'
),

moments as (
    select seq as rename_seq from corrections
    where correction = 'rename_arm'
    union all
    select null as rename_seq
),

known as (
    select
        seen.*,
        moments.rename_seq,
        count(*) over (partition by seen.short_name, seen.benchmark, moments.rename_seq)
            as namesake_count
    from seen
    inner join moments on coalesce(seen.seq < moments.rename_seq, true)
),

compared as (
    select
        known.*,
        mentioned.mention.item as setting,
        mentioned.seq is not null and known.namesake_count > count(*) over (
            partition by known.short_name, known.benchmark, known.rename_seq, mentioned.mention.item
        ) as differs
    from known
    left join mentioned using (seq)
),

suffixed as (
    select
        setup_id,
        rename_seq,
        short_name,
        array_to_string(list_sort(list(setting) filter (where differs)), ',') as added
    from compared
    group by setup_id, rename_seq, short_name
)

select
    setup_id,
    rename_seq,
    short_name || case
        when length(added) > 80 then '+' || left(added, 60) || '~' || left(setup_id, 6)
        when length(added) > 0 then '+' || added
        else ''
    end as arm
from suffixed;
