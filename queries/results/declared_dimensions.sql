-- Which score dimensions does each round declare?
-- One row per (round_id, dimension).
create or replace view declared_dimensions as
select dimension_points.round_id, dimension_points.dimension, dimension_points.points as max_points
from dimension_points
inner join current_rounds using (seq);
