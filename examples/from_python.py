"""Explore a maze from Python, and ask the way through it. Install with: pip install ."""

import libppl

explorer = libppl.explore("maze", steps=3200, seed=1)
print(f"{explorer.results['missing_bits']:.6f} bits missing")
route = explorer.route((0, 0), (5, 5))
print(*(explorer.action_names[action] for action in route["actions"]))
