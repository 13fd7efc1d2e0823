# The chapter's runs on Meta-World 3's scenes. It shows them until this file is deleted.
methods: [ssde, cotasp]
sequences: [cw10-mw3]
preset: matched
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
references: false
