# Every method that the book ran on Meta-World 3's scenes. It adds no run to those of the other chapters.
sequences: [cw10-mw3]
preset: matched
references: false
groups:
  - methods: [ssde, ssde-released, ssde-plus, cotasp, packnet, clonex, single-task]
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  - methods: [finetune, l2, ewc, mas, vcl, hat, reservoir, agem, mtl, mtl-popart, reset-distill, progressive, componet, recall]
    seeds: [0, 1, 2, 3, 4]
