# The GRAPA paper's comparison and ablations. It needs the images: ssde sweep ... --data DIR
command: grapa
methods: [grapa, packnet, lwf, separate, grapa-reuse-all, grapa-fixed-rate, grapa-binary]
sequences: [mfkt-subset]
preset: laptop
seeds: [0, 1, 2, 3, 4]
paper:
  sequences: [mfkt-c, qscf-c, mfkt-r1, qscf-r1, mfkt-r2, qscf-r2]
