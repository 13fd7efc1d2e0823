# Table 9 and Figure 11: four cheetah tasks. The single-task runs that normalise them are added as references.
methods: [ssde, csp, rewire]
sequences: [halfcheetah-compositionality]
preset: laptop
seeds: [0, 1, 2]
paper:
  seeds: [0, 1, 2, 3, 4]
