<mujoco>
  <worldbody>
    <body name="stick" pos="-0.15 0.75 0.02">
      <inertial mass="1" pos="0 0 0" diaginertia="1e5 1e5 1e5"/>
      <joint type="free" damping="0.0005"/>
      <geom class="tool" size="0.05 0.02 0.02"/>
      <site name="object"/>
    </body>
    <body name="jug" pos="0.2 0.6 0.08" childclass="firm">
      <inertial mass="0.128" pos="0 -0.02390625 0" quat="1 1 0 0"
                diaginertia="0.000643380208333 0.000450680208333 0.000359833333333"/>
      <joint type="slide" axis="1 0 0" range="-0.2 0.2"/>
      <joint type="slide" axis="0 1 0" range="-0.2 0.2"/>
      <geom size="0.05 0.05 0.08"/>
      <geom size="0.005 0.005 0.06" pos="0 -0.135 0"/>
      <geom size="0.005 0.04 0.005" pos="0 -0.09 0.055"/>
      <geom size="0.005 0.04 0.005" pos="0 -0.09 -0.055"/>
      <site name="jug_handle" pos="0 -0.09 0"/>
    </body>
  </worldbody>
  <custom>
    <numeric name="arm_qpos" data="2.083945641 -0.5703375583 -1.190938467 1.772561063 0.9668059195 1.153651816 2.403528051 -0.0001353372625 0.0001729249638"/>
    <numeric name="arm_qvel" data="-5.365836147 -0.07233576928 6.368015683 -3.743493025 1.875653846 -3.64900693 -1.54381486 -0.001279428908 -2.478975994e-05"/>
  </custom>
</mujoco>
