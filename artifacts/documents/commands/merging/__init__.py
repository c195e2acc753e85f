"""`edit --each`: one template filled for each row of a list, as one file a row or one for all."""
