"""Run the views in `queries` over a snapshot."""
