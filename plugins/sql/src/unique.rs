//! Short lists that keep each item once, in the order of its first coming.

pub(crate) trait PushUnique<T> {
    fn push_unique(&mut self, item: T);
}

impl<T: PartialEq> PushUnique<T> for Vec<T> {
    fn push_unique(&mut self, item: T) {
        if !self.contains(&item) {
            self.push(item);
        }
    }
}
