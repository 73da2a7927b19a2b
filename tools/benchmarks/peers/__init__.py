"""What an analyst would write without fareflow. Each script runs as a process of its own."""
