tasks: ["halfcheetah:carry_stuff_hugegravity", "halfcheetah:tinyfoot_moon"]
