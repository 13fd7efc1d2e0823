# What carries transfer: a kept critic, crossed with warm-up by earlier policies. Independent agents are FT's reference.
methods: [ssde]
sequences: [cw10-mw3]
preset: matched
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
grid:
  protocol.reset_critic: [true, false]
  ssde.explore_with_earlier: [false, true]
