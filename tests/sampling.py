"""A use of a command, for the walks and the benchmarks."""


def use(command, /, then="", **options):
    return command, options, [each.strip() for each in then.split(",") if each]
