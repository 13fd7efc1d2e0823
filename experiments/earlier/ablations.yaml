# The chapter's runs on Meta-World 3's scenes. It shows them until this file is deleted.
methods: [ssde]
sequences: [cw10-mw3]
preset: matched
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
references: false
groups:
  - grid:
      ssde.beta: [0.3, 1]
      ssde.resets: [true, false]
  - set: { ssde.task_dictionary: false }
  - set: { ssde.score: redo }
  - methods: [ssde-released]
  - set: { ssde.size_matched: true }
  - set: { ssde.shuffle_descriptions: true }
