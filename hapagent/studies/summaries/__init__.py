"""Words, tables and plots for what any request can ask: sweeps, rankings, searches and changes."""
