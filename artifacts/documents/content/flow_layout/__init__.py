"""Where the boxes and arrows of a flowchart go. `fitting.lay_out` is the way in."""
