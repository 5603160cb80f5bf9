"""The command line. Each module imports the library inside its commands, to keep --help quick."""
