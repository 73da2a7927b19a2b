<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- Nodes of 32 cores and 100 Gbit/s on one switch that never blocks. Each core is a host with a 32nd of its node's
     link, even towards its neighbours. That errs on the slow side, and links that are shared take hours to simulate. -->
<platform version="4.1">
  <config>
    <!-- The network alone: the simulating machine's speed must not count. -->
    <prop id="smpi/simulate-computation" value="no"/>
    <!-- A microsecond of the processor for each message sent or received, and 0.1 ns for each byte. -->
    <prop id="smpi/os" value="0:1e-6:1e-10"/>
    <prop id="smpi/ois" value="0:1e-6:1e-10"/>
    <prop id="smpi/or" value="0:1e-6:1e-10"/>
    <!-- MPI's own collectives by the algorithms that Open MPI picks. -->
    <prop id="smpi/coll-selector" value="ompi"/>
    <!-- Events within a microsecond fall together. -->
    <prop id="surf/precision" value="1e-6"/>
  </config>
  <cluster id="cluster" prefix="core" suffix="" radical="0-4095" speed="1Gf" bw="390MBps" lat="1us"/>
</platform>
