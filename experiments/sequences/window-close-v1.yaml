reward_version: v1
tasks: [window-close]
