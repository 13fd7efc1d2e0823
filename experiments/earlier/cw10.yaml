# The chapter's runs on Meta-World 3's scenes. It shows them until this file is deleted.
groups:
  - methods: [ssde, ssde-released, cotasp, packnet, clonex]
    sequences: [cw10-mw3]
    preset: matched
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  - methods: [finetune, l2, ewc, mas, vcl, hat, reservoir, agem, mtl, mtl-popart]
    sequences: [cw10-mw3]
    preset: matched
    seeds: [0, 1, 2, 3, 4]
  - methods: [ssde, cotasp]
    sequences: [cw10-mw3]
    preset: laptop
    seeds: [0, 1, 2, 3, 4]
