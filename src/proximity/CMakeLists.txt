glpick_add_sources()
