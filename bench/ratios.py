"""Setting out times beside a peer's."""

from statistics import geometric_mean


def list_times(kinds, peer):
    """Print every case. Each kind maps a case to the peer's seconds and Astragal's."""
    for kind, times in kinds.items():
        ratios = [theirs / ours for theirs, ours in times.values()]
        print(f"{kind}: {geometric_mean(ratios):.2f}x {peer}, least {min(ratios):.2f}x")
        for case, (theirs, ours) in times.items():
            print(f"  {case:46}{theirs * 1e6:10.1f} µs{ours * 1e6:9.1f} µs{theirs / ours:8.2f}x")
