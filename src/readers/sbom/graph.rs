//! Which package depends on which, and what follows from that.
//!
//! ```text
//! shop -> express -> qs        qs comes via express
//! shop ~> mocha -> glob        `~>` is for development, so mocha and glob are too
//! ```

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::model::Package;
use crate::text::hash;

/// The graph only adds hints, so a larger one is cut off and not refused.
const MAX_EDGES: usize = 5_000_000;

/// A hash of what the document calls a package, or the project itself.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(u64);

impl Node {
    pub fn named(reference: &str) -> Self {
        Self(hash(reference))
    }
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: Node,
    pub to: Node,
    pub is_for_development: bool,
}

impl Edge {
    pub fn new(from: Node, to: Node) -> Self {
        Self {
            from,
            to,
            is_for_development: false,
        }
    }
}

#[derive(Default)]
pub struct Graph {
    /// The project, and any parts of it: what they depend on is a direct dependency.
    pub roots: Vec<Node>,
    edges: Vec<Edge>,
}

#[derive(Clone, Copy)]
struct Route {
    /// The direct dependency that it starts with; `None` for a root.
    via: Option<Node>,
    is_for_development: bool,
}

impl Graph {
    pub fn extend(&mut self, edges: impl IntoIterator<Item = Edge>) {
        if self.edges.len() < MAX_EDGES {
            self.edges.extend(edges);
        }
    }

    /// Tells vulnerable packages what brings them, and marks those that only development needs.
    /// `nodes` has each package's node.
    pub fn explain(&self, packages: &mut [Package], nodes: &[Node]) {
        let is_vulnerable = |package: &Package| !package.vulnerabilities.is_empty();
        let tells_development = self.edges.iter().any(|edge| edge.is_for_development);
        if self.edges.is_empty() || !(tells_development || packages.iter().any(is_vulnerable)) {
            return;
        }
        let routes = self.routes();
        let index_of: FxHashMap<Node, usize> = nodes.iter().copied().zip(0..).collect();
        for (index, node) in nodes.iter().enumerate() {
            let Some(route) = routes.get(node) else {
                continue;
            };
            packages[index].development |= route.is_for_development;
            if is_vulnerable(&packages[index])
                && route.via != Some(*node)
                && let Some(direct) = route.via.and_then(|via| index_of.get(&via))
            {
                let label = packages[*direct].label();
                packages[index].exposure.get_or_insert_default().via = Some(label);
            }
        }
    }

    /// A shortest route to each node, and one that is not for development if there is any.
    fn routes(&self) -> FxHashMap<Node, Route> {
        let start = Route {
            via: None,
            is_for_development: false,
        };
        let mut routes: FxHashMap<_, _> = self.roots.iter().map(|root| (*root, start)).collect();
        let mut edges_from = FxHashMap::<Node, Vec<&[Edge]>>::default();
        for run in self.edges.chunk_by(|a, b| a.from == b.from) {
            edges_from.entry(run[0].from).or_default().push(run);
        }
        let mut queue: VecDeque<_> = self.roots.iter().map(|root| (*root, start)).collect();
        // Routes for development wait until there are no others.
        let mut put_off = VecDeque::new();
        while let Some((node, route)) = queue.pop_front().or_else(|| put_off.pop_front()) {
            let route = *routes.entry(node).or_insert(route);
            for edge in edges_from.remove(&node).into_iter().flatten().flatten() {
                let onward = Route {
                    via: route.via.or(Some(edge.to)),
                    is_for_development: route.is_for_development || edge.is_for_development,
                };
                if routes.contains_key(&edge.to) {
                    continue;
                }
                if onward.is_for_development {
                    put_off.push_back((edge.to, onward));
                } else {
                    routes.insert(edge.to, onward);
                    queue.push_back((edge.to, onward));
                }
            }
        }
        routes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Severity, Vulnerability};

    /// Each edge is two letters, with `~` between them if it is for development. The root is `r`.
    fn explained(edges: &[&str]) -> Vec<Package> {
        let mut graph = Graph::default();
        graph.roots.push(Node::named("r"));
        graph.extend(edges.iter().map(|edge| Edge {
            from: Node::named(&edge[..1]),
            to: Node::named(&edge[edge.len() - 1..]),
            is_for_development: edge.contains('~'),
        }));
        let names = ["a", "b", "c", "d"];
        let mut packages = names.map(|name| Package {
            name: name.into(),
            vulnerabilities: vec![Vulnerability {
                id: "X".into(),
                severity: Severity::Low,
            }],
            ..Package::default()
        });
        graph.explain(&mut packages, &names.map(Node::named));
        packages.into()
    }

    #[test]
    fn a_package_comes_via_the_nearest_direct_dependency_whatever_the_cycles() {
        let packages = explained(&["ra", "rb", "ab", "ac", "ca", "cd", "bd"]);
        let vias: Vec<_> = packages.iter().map(Package::via).collect();
        assert_eq!(vias, [None, None, Some("a"), Some("b")]);
    }

    #[test]
    fn a_package_is_for_development_only_if_every_route_to_it_is() {
        let packages = explained(&["r~a", "ab", "r~d", "rc", "cd"]);
        let marks: Vec<_> = packages.iter().map(|package| package.development).collect();
        assert_eq!(marks, [true, true, false, false]);
    }
}
