tasks: ["cw:shelf-place"]
