<mujoco>
  <default>
    <default class="post">
      <geom type="capsule" size="0.005 0.29625" quat="0 1 0 0" contype="2" conaffinity="2"/>
    </default>
    <default class="wide">
      <pair margin="0.01" gap="0.01" condim="4" friction="1 1 0.1 0.002 0.002" solref="0.015 1" solimp="0.995 0.995 0.005"/>
    </default>
  </default>
  <worldbody>
    <body name="object" pos="0 0.6 0.02">
      <inertial mass="0.01" pos="0 0 0" diaginertia="1e5 1e5 1e5"/>
      <freejoint/>
      <geom name="cube" class="puck" size="0.02 0.02 0.02"/>
      <site name="object"/>
    </body>
    <body name="shelf" pos="0 0.85 0.001">
      <geom name="bottom" size="0.1 0.1 0.001"/>
      <geom name="board" size="0.1 0.1 0.001" pos="0 0 0.2"/>
      <geom name="top" size="0.1 0.1 0.001" pos="0 0 0.6"/>
      <geom name="back" size="0.1 0.001 0.3" pos="0 0.1 0.301" rgba="0.6 0.85 1 0.25"/>
      <geom name="right" size="0.001 0.1 0.3" pos="0.1 0 0.301" rgba="0.6 0.85 1 0.25"/>
      <geom name="left" size="0.001 0.1 0.3" pos="-0.101 0 0.301" rgba="0.6 0.85 1 0.25"/>
      <geom class="post" pos="0.103 0.103 0.30375"/>
      <geom class="post" pos="0.103 -0.103 0.30375"/>
      <geom class="post" pos="-0.103 0.103 0.30375"/>
      <geom class="post" pos="-0.103 -0.103 0.30375"/>
    </body>
  </worldbody>
  <contact> <!-- Without a wide margin, MuJoCo 3 lets a cube that is pressed into a thin board go through it. -->
    <pair class="wide" geom1="cube" geom2="bottom"/>
    <pair class="wide" geom1="cube" geom2="board"/>
    <pair class="wide" geom1="cube" geom2="top"/>
    <pair class="wide" geom1="cube" geom2="back"/>
    <pair class="wide" geom1="cube" geom2="right"/>
    <pair class="wide" geom1="cube" geom2="left"/>
  </contact>
  <custom>
    <numeric name="arm_qpos" data="2.083937345 -0.570319995 -1.190941208 1.772570529 0.9668496916 1.153663017 2.403489284 -0.0001352718321 0.0001729248913"/>
    <numeric name="arm_qvel" data="-5.365242443 -0.07178586558 6.367316006 -3.743711201 1.875516354 -3.648768612 -1.543464987 -0.001281694552 -2.478882055e-05"/>
  </custom>
</mujoco>
