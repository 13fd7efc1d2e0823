tasks: ["cw:hammer"]
