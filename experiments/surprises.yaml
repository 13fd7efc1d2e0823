# L2 and VCL end over 0.2 from the paper's figures. Is the searched coefficient why? One run each tests that, on all ten
# tasks and with a seed that no result uses. These runs change no preset and decide no claim.
sequences: [cw10-mw3]
preset: matched
seeds: [100]
references: false
groups:
  - { methods: [l2], set: { l2.coefficient: 1e5 } } # Continual World's, which all but freezes the trunk
  - { methods: [vcl], set: { vcl.coefficient: 1e-3 } } # second in the search
