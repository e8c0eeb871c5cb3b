"""From a spec to recorded results: the plan, the tasks, the runner and the run's folder."""
