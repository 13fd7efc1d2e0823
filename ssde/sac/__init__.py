"""One soft actor-critic learner. It knows no method and no task order."""
