reward_version: v1
tasks: [stick-pull, handle-press-side]
