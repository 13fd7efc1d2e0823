# The chapter's runs on Meta-World 3's scenes. It shows them until this file is deleted.
sequences: [cw20-mw3]
preset: matched
seeds: [0, 1, 2, 3, 4]
references: false
groups:
  - methods: [ssde, cotasp, packnet, clonex]
  - methods: [finetune, l2, ewc, mas, vcl, hat, reservoir, agem, mtl, mtl-popart]
    seeds: [0, 1, 2]
  - methods: [single-task]
    sequences: [cw10-mw3]
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
