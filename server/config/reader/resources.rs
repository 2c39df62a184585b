//! Reads the resources that traits name, and their default lease times.

use std::collections::BTreeMap;

use super::values::{Reader, Yaml, elements, get, scalar};
use crate::config::keys::{item_trait, resource, resource_defaults, root};
use crate::model::resources::{DEFAULT_SECONDS, LeaseMode, Resource, SECONDS};

type DefaultSeconds = BTreeMap<String, u32>;

impl Reader<'_> {
    pub(super) fn default_seconds(&mut self, config: &Yaml) -> DefaultSeconds {
        let mut defaults = DefaultSeconds::new();
        for (key, settings) in
            self.leniently("It is ignored.", |reader| reader.entries(config, root::RESOURCES))
        {
            if !settings.data.is_mapping() && !settings.data.is_null() {
                let message = "A resource's settings must be a mapping, such as `{defaultTtlSeconds: 600}`. They are ignored.";
                self.warn(settings, message.into());
            }
            defaults.extend(self.seconds(settings, resource_defaults::SECONDS).map(|seconds| (key, seconds)));
        }
        defaults
    }

    pub(super) fn resources(&mut self, holder: &Yaml, defaults: &DefaultSeconds) -> Vec<Resource> {
        let entries = get(holder, item_trait::RESOURCES).into_iter().flat_map(elements);
        entries.filter_map(|entry| self.resource(entry, defaults)).collect()
    }

    fn resource(&mut self, entry: &Yaml, defaults: &DefaultSeconds) -> Option<Resource> {
        let Some(key) =
            scalar(get(entry, resource::KEY).unwrap_or(entry)).filter(|key| !key.trim().is_empty())
        else {
            self.warn(
                entry,
                "A resource must be a name, or a mapping with a `key`. Nothing is leased for this one."
                    .into(),
            );
            return None;
        };
        let mode = get(entry, resource::MODE).and_then(|mode| {
            self.leniently("Meanwhile it counts as `exclusive`.", |reader| {
                reader.choice(mode, "a way to hold a resource", LeaseMode::ALL)
            })
        });
        let seconds = self.seconds(entry, resource::SECONDS).or(defaults.get(&key).copied());
        Some(Resource {
            key,
            mode: mode.unwrap_or(LeaseMode::Exclusive),
            seconds: seconds.unwrap_or(DEFAULT_SECONDS),
        })
    }

    pub(super) fn seconds(&mut self, parent: &Yaml, key: &str) -> Option<u32> {
        let value = get(parent, key)?;
        let number = scalar(value).and_then(|number| number.parse::<u64>().ok());
        let (least, most) = (*SECONDS.start(), *SECONDS.end());
        let used =
            number.filter(|number| *number >= least.into()).map(|number| number.min(most.into()) as u32);
        if used.is_none() || used.map(u64::from) != number {
            let meanwhile = if used.is_some() { "the longest" } else { "the default" };
            self.warn(
                value,
                format!(
                    "`{key}` must be a whole number from {least} to {most}. Meanwhile {meanwhile} applies."
                ),
            );
        }
        used
    }
}
