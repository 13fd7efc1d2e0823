<mujoco>
  <worldbody>
    <body name="object" pos="0 0.6 0.02">
      <inertial mass="0.75" pos="0 0 0" diaginertia="0.000880012 0.000880012 0.000880012"/>
      <freejoint/>
      <geom class="puck" type="cylinder" size="0.03 0.015"/>
      <site name="object"/>
    </body>
  </worldbody>
  <custom>
    <numeric name="arm_qpos" data="2.083945067 -0.5703327822 -1.190939455 1.772564786 0.9668119468 1.153651049 2.403521349 -0.0001352704695 0.0001729249458"/>
    <numeric name="arm_qvel" data="-5.365770042 -0.07228081872 6.367856704 -3.743611495 1.875706242 -3.648836 -1.543805345 -0.001281739844 -2.478870735e-05"/>
  </custom>
</mujoco>
