"""A walk over the model's relations: forwards, backwards, to a limit, to an optimum, or over a sweep."""
