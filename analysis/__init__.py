"""The methods. Arrays and frames in and out; no database and no Qt."""
