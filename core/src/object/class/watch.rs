//! Type watchers, through which a VM learns when to drop caches of its own.

use super::record::{Type, flag};
use crate::object::raise::Result;
use crate::object::runtime::Rt;
use crate::{Native, raise};
use core::cell::RefCell;

pub(super) type Callback = for<'r> fn(Rt<'r>, &Type<'r>);

#[derive(Native, Default)]
struct Watchers(RefCell<heapless::Vec<Callback, 8>>);

/// A function that hears of changes to the classes that it watches. A runtime can have eight.
///
/// It is called after a class or one of its ancestors has changed, if the class has been looked up in since
/// the last call: exactly when a cache of that lookup goes stale.
///
/// ```
/// # use tintype_core::*;
/// # use std::sync::atomic::{AtomicU32, Ordering};
/// static CHANGES: AtomicU32 = AtomicU32::new(0);
/// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
/// let watcher = TypeWatcher::new(rt, |_, _| _ = CHANGES.fetch_add(1, Ordering::Relaxed))?;
/// let base = rt.class("Base").build()?;
/// let child = rt.class("Child").base(&base).build()?;
/// watcher.watch(rt, child.extract(rt)?);
/// base.set(rt, "speed", 9600)?;
/// assert_eq!(CHANGES.load(Ordering::Relaxed), 1);
/// # Ok(()) }).unwrap();
/// ```
#[derive(Clone, Copy, Debug)]
pub struct TypeWatcher(u32);

impl TypeWatcher {
    /// Registers `callback`.
    pub fn new(rt: Rt<'_>, callback: Callback) -> Result<Self> {
        rt.inner().classes.notify.set(Some(|rt, class| class.notify_marked(rt)));
        let watchers = rt.state::<Watchers>()?.0.try_borrow_mut().ok();
        let index =
            watchers.and_then(|mut watchers| watchers.push(callback).ok().map(|()| watchers.len() - 1));
        index
            .map(|index| TypeWatcher(flag::WATCHER << index))
            .ok_or_else(|| raise!(rt, RuntimeError, "no more type watchers"))
    }

    /// Starts watching a class. A static type never changes.
    pub fn watch<'r>(self, rt: Rt<'r>, class: &Type<'r>) {
        class.version_tag(rt);
        class.heap().inspect(|heap| heap.update(|record| record.flags |= self.0));
    }

    /// Stops watching a class.
    pub fn unwatch(self, class: &Type<'_>) {
        class.heap().inspect(|heap| heap.update(|record| record.flags &= !self.0));
    }
}

impl<'r> Type<'r> {
    /// Tells the watchers of this class and its descendants what `invalidate` has marked.
    pub(super) fn notify_watchers(&self, rt: Rt<'r>) {
        rt.inner().classes.notify.get().inspect(|notify| notify(rt, self));
    }

    fn notify_marked(&self, rt: Rt<'r>) {
        let Some(watchers) = rt.existing_state::<Watchers>() else { return };
        let callbacks = watchers.0.try_borrow().map(|callbacks| callbacks.clone()).unwrap_or_default();
        loop {
            let mut marked = self.has(flag::NOTIFY).then(|| self.to_obj(rt));
            self.each_descendant(None, &mut |class| {
                if marked.is_none() && class.has(flag::NOTIFY) {
                    marked = Some(class.to_obj(rt));
                }
            });
            let Some(class) = marked else { return };
            class.heap().inspect(|heap| heap.update(|record| record.flags &= !flag::NOTIFY));
            for (index, callback) in callbacks.iter().enumerate() {
                if class.has(flag::WATCHER << index) {
                    callback(rt, &class);
                }
            }
        }
    }
}
