<?xml version="1.0" encoding="UTF-8"?>
<!-- Fast DDS on this computer alone, with room in shared memory for a whole point cloud. -->
<dds xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <log><use_default>${DISCO_DDS_LOG}</use_default></log>
  <profiles>
    <transport_descriptors>
      <transport_descriptor>
        <transport_id>loopback</transport_id>
        <type>UDPv4</type>
        <receiveBufferSize>1048576</receiveBufferSize>
        <maxInitialPeersRange>32</maxInitialPeersRange>
        <interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList>
      </transport_descriptor>
      <transport_descriptor>
        <transport_id>memory</transport_id>
        <type>SHM</type>
        <segment_size>8388608</segment_size>
      </transport_descriptor>
    </transport_descriptors>
    <participant profile_name="disco" is_default_profile="true">
      <rtps>
        <userTransports>
          <transport_id>loopback</transport_id>
          <transport_id>memory</transport_id>
        </userTransports>
        <port><offsetd3>${DISCO_PORT_OFFSET}</offsetd3></port>
        <useBuiltinTransports>false</useBuiltinTransports>
        <builtin>
          <!-- A greeting is easily lost while five nodes start, and the default repeats it after 3 s. -->
          <discovery_config>
            <leaseAnnouncement><sec>0</sec><nanosec>500000000</nanosec></leaseAnnouncement>
          </discovery_config>
          <!-- Naming a unicast address turns multicast discovery off. -->
          <metatrafficUnicastLocatorList>
            <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
          </metatrafficUnicastLocatorList>
          <initialPeersList>
            <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
          </initialPeersList>
        </builtin>
      </rtps>
    </participant>
  </profiles>
</dds>
