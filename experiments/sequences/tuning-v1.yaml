# For tuning on Meta-World 3: the first three tasks of CW10 that independent agents learn at `matched`.
reward_version: v1
tasks: [hammer, faucet-close, push-back]
