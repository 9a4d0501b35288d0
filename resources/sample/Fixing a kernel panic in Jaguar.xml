<?xml version="1.0" encoding="UTF-8"?>
<article>
  <title>Fixing a kernel panic in Jaguar</title>
  <author>Computer club</author>
  <date>2024-06-22</date>
  <para>When Mac OS X Jaguar crashes, the screen dims and a message in four languages tells you to restart the computer. This is a kernel panic: the operating system has met an error from which it cannot recover.</para>
  <para>Faulty memory is the usual cause, followed by an outdated driver. Unplug everything but the keyboard and mouse, and boot with the Shift key held down. If the Mac now runs, remove whatever software you installed last.</para>
  <para>Otherwise, boot from the Jaguar install disc and let Disk Utility repair the hard disk. The panic log file often names the driver at fault. As a last resort, make a backup and install a fresh copy of the system, keeping the user folders, and then apply Apple's updates one version at a time.</para>
</article>
