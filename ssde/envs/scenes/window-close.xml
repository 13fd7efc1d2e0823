<mujoco>
  <worldbody>
    <body name="pane" pos="-0.1 0.785 0.15" childclass="rough">
      <inertial mass="0.5192" pos="0 -0.00168721109399 0" quat="1 1 1 1"
                diaginertia="0.00479515093333 0.00258646626975 0.00236816866975"/>
      <joint type="slide" axis="1 0 0" range="0 0.2"/>
      <geom size="0.1 0.015 0.01" pos="0 0 -0.09"/>
      <geom size="0.1 0.015 0.01" pos="0 0 0.09"/>
      <geom size="0.01 0.015 0.08" pos="-0.09 0 0"/>
      <geom size="0.01 0.015 0.08" pos="0.09 0 0"/>
      <geom size="0.08 0.015 0.08" rgba="0.6 0.85 1 0.5"/>
      <geom class="main" size="0.003 0.01 0.05" pos="0 -0.055 0" rgba="0.9 0.45 0.1 1"/>
      <geom class="main" size="0.003 0.015 0.01" pos="0 -0.03 -0.04" rgba="0.9 0.45 0.1 1"/>
      <geom class="main" size="0.003 0.015 0.01" pos="0 -0.03 0.04" rgba="0.9 0.45 0.1 1"/>
      <site name="object" pos="0.02 -0.055 0"/>
    </body>
    <body name="fixed_pane" pos="0.1 0.815 0.15" childclass="rough">
      <geom size="0.1 0.015 0.01" pos="0 0 -0.09"/>
      <geom size="0.1 0.015 0.01" pos="0 0 0.09"/>
      <geom size="0.01 0.015 0.08" pos="-0.09 0 0"/>
      <geom size="0.01 0.015 0.08" pos="0.09 0 0"/>
      <geom size="0.08 0.015 0.08" rgba="0.6 0.85 1 0.5"/>
    </body>
    <body name="wall" pos="0 0.8 0.03" childclass="rough">
      <geom size="0.4 0.03 0.03"/>
      <geom size="0.4 0.03 0.03" pos="0 0 0.24"/>
      <geom size="0.1 0.03 0.15" pos="-0.3 0 0.12"/>
      <geom size="0.1 0.03 0.15" pos="0.3 0 0.12"/>
    </body>
  </worldbody>
  <custom>
    <numeric name="arm_qpos" data="2.08395168 -0.5702735637 -1.19097711 1.772579839 0.9668969474 1.153677232 2.403453758 -0.0001362052253 0.0001729247849"/>
    <numeric name="arm_qvel" data="-5.365114826 -0.07198203256 6.367116396 -3.743893272 1.875817435 -3.64844674 -1.543412699 -0.001249378531 -2.478447777e-05"/>
  </custom>
</mujoco>
