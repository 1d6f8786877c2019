"""The subcommands of `mpbil`, one a module."""
