-- One row per row of an imported file that could not be a review.
-- file: The file's name.
-- line: The row's line in the file.
-- reason: Why it was not loaded.
select distinct file, line, reason
from raw.rejected_rows
