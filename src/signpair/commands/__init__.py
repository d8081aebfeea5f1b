"""What the subcommands do, once cli.py has read their arguments."""
