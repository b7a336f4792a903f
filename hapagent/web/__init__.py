"""The workbench in the browser. `server` hands jobs to workers, which run the actions of its three views."""
