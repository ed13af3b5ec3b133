//! The buffers that a save copies out, and that a restore copies in.

use crate::Result;

pub struct Arrays<T> {
    pub counters: T,
    pub motions: T,
    pub links: T,
    pub records: T,
    pub extras: T,
    pub trails: T,
    pub impacts: T,
}

impl<T> Arrays<T> {
    pub fn each(&self) -> [&T; 7] {
        [&self.counters, &self.motions, &self.links, &self.records, &self.extras, &self.trails, &self.impacts]
    }

    pub fn try_map<U>(&self, make: impl FnMut(&T) -> Result<U>) -> Result<Arrays<U>> {
        let [counters, motions, links, records, extras, trails, impacts] = self.each().map(make);
        let (motions, links, records, extras) = (motions?, links?, records?, extras?);
        Ok(Arrays { counters: counters?, motions, links, records, extras, trails: trails?, impacts: impacts? })
    }
}
