<?xml version="1.0" encoding="UTF-8"?>
<article>
  <title>Estimate for a new clutch</title>
  <author>Village garage</author>
  <date>2025-07-12</date>
  <para>The driver reports that the engine races on hills without the car gaining speed, and that reverse gear is hard to select. A road test confirms that the clutch is slipping. At this mileage that is ordinary wear.</para>
  <para>The repair means taking out the gearbox, which is about six hours of labour for one mechanic. We would fit a new clutch plate, cover and release bearing, renew the oil seal behind the flywheel, and refill the gearbox with fresh oil.</para>
  <para>While the vehicle was on the ramp we saw that the rear brake discs are scored and one front tyre is wearing on its inner edge, which suggests that the wheels need aligning. The garage can do both on the same day. A courtesy car is available if you book the service a week ahead.</para>
</article>
